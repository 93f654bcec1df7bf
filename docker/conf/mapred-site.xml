<configuration>
  <property><name>mapreduce.framework.name</name><value>yarn</value></property>
  <property><name>mapreduce.jobhistory.address</name><value>history.gomr.test:10020</value></property>
  <property><name>mapreduce.jobhistory.webapp.address</name><value>history.gomr.test:19888</value></property>
  <property><name>mapreduce.application.classpath</name><value>/etc/hadoop,/opt/hadoop/lib/*</value></property>
  <property><name>yarn.app.mapreduce.am.admin-command-opts</name><value>--add-opens=java.base/java.lang=ALL-UNNAMED</value></property>
  <xi:include xmlns:xi="http://www.w3.org/2001/XInclude" href="/etc/hadoop/security.xml"><xi:fallback/></xi:include>
</configuration>
