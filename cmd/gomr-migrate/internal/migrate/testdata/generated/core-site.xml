<configuration>
  <property><name>fs.file.impl</name><value>RunJobs$Files</value></property>
</configuration>
