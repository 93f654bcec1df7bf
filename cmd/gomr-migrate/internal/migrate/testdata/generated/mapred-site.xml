<!-- These make Hadoop's local runner quick for very small jobs. -->
<configuration>
  <property><name>mapreduce.task.io.sort.mb</name><value>1</value></property>
  <property><name>mapreduce.client.completion.pollinterval</name><value>5</value></property>
  <property><name>mapreduce.client.progressmonitor.pollinterval</name><value>5</value></property>
  <property><name>mapreduce.jobtracker.staging.root.dir</name><value>${hadoop.tmp.dir}/staging</value></property>
  <property><name>mapreduce.cluster.local.dir</name><value>${hadoop.tmp.dir}/local</value></property>
</configuration>
