<configuration>
  <property><name>yarn.resourcemanager.hostname</name><value>resourcemanager.gomr.test</value></property>
  <property><name>yarn.resourcemanager.connect.retry-interval.ms</name><value>1000</value></property>
  <property><name>yarn.nodemanager.aux-services</name><value>mapreduce_shuffle</value></property>
  <property><name>yarn.nodemanager.log-dirs</name><value>/data/userlogs</value></property>
  <property><name>yarn.nodemanager.disk-health-checker.max-disk-utilization-per-disk-percentage</name><value>99.9</value></property>
  <property><name>yarn.log-aggregation-enable</name><value>true</value></property>
  <property><name>yarn.application.classpath</name><value>/etc/hadoop,/opt/hadoop/lib/*</value></property>
  <xi:include xmlns:xi="http://www.w3.org/2001/XInclude" href="/etc/hadoop/security.xml"><xi:fallback/></xi:include>
</configuration>
