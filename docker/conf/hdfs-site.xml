<configuration>
  <property><name>dfs.namenode.fs-limits.min-block-size</name><value>512</value></property>
  <property><name>dfs.namenode.safemode.extension</name><value>0</value></property>
  <property><name>dfs.namenode.redundancy.considerLoad</name><value>false</value></property>
</configuration>
