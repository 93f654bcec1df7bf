<configuration>
  <property><name>dfs.namenode.fs-limits.min-block-size</name><value>512</value></property>
  <property><name>dfs.namenode.safemode.extension</name><value>0</value></property>
  <property><name>dfs.namenode.redundancy.considerLoad</name><value>false</value></property>
  <xi:include xmlns:xi="http://www.w3.org/2001/XInclude" href="/etc/hadoop/security.xml"><xi:fallback/></xi:include>
</configuration>
