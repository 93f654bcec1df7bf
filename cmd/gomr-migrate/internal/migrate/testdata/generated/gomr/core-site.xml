<!-- This spares each very small job the start of a worker. -->
<configuration>
  <property><name>gomr.local.in-process</name><value>true</value></property>
</configuration>
