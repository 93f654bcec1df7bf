<configuration>
  <property><name>fs.file.impl</name><value>RunJobs$Files</value></property>
  <property><name>fs.AbstractFileSystem.file.impl</name><value>org.apache.hadoop.fs.local.LocalFs</value></property>
  <property><name>fs.iostatistics.thread.level.enabled</name><value>false</value></property>
</configuration>
