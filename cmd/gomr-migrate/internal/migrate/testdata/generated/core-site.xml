<configuration>
  <property><name>fs.file.impl</name><value>RunAll$Files</value></property>
</configuration>
