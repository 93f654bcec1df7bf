<configuration>
  <property><name>fs.defaultFS</name><value>hdfs://namenode.gomr.test:8020</value></property>
  <property><name>hadoop.tmp.dir</name><value>/data</value></property>
  <!-- Under the Kerberos profile, each container copies kerberos.xml to this name.
       Every site file includes it, since each project's defaults override the files before them. -->
  <xi:include xmlns:xi="http://www.w3.org/2001/XInclude" href="/etc/hadoop/security.xml"><xi:fallback/></xi:include>
</configuration>
