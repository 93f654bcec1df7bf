<configuration>
  <property><name>hadoop.security.authentication</name><value>kerberos</value></property>
  <!-- Containers run as root, and a secure NodeManager serves only files that the job's user owns. -->
  <property><name>hadoop.security.auth_to_local</name><value>RULE:[1:$1](.*)s/.*/root/ RULE:[2:$1](.*)s/.*/root/</value></property>
  <property><name>hadoop.rpc.protection</name><value>privacy</value></property>
  <property><name>dfs.block.access.token.enable</name><value>true</value></property>
  <property><name>dfs.data.transfer.protection</name><value>privacy</value></property>
  <property><name>dfs.encrypt.data.transfer.cipher.suites</name><value>AES/CTR/NoPadding</value></property>
  <!-- This lets a DataNode start with neither root ports nor TLS. -->
  <property><name>ignore.secure.ports.for.testing</name><value>true</value></property>
  <property><name>mapreduce.admin.user.env</name><value>LD_LIBRARY_PATH=/opt/hadoop/native</value></property>
  <property><name>yarn.app.mapreduce.am.admin.user.env</name><value>LD_LIBRARY_PATH=/opt/hadoop/native</value></property>
  <property><name>dfs.web.authentication.kerberos.principal</name><value>HTTP/_HOST@GOMR.TEST</value></property>
  <property><name>dfs.namenode.kerberos.principal</name><value>hadoop/_HOST@GOMR.TEST</value></property>
  <property><name>dfs.datanode.kerberos.principal</name><value>hadoop/_HOST@GOMR.TEST</value></property>
  <property><name>yarn.resourcemanager.principal</name><value>hadoop/_HOST@GOMR.TEST</value></property>
  <property><name>yarn.nodemanager.principal</name><value>hadoop/_HOST@GOMR.TEST</value></property>
  <property><name>mapreduce.jobhistory.principal</name><value>hadoop/_HOST@GOMR.TEST</value></property>
  <property><name>dfs.namenode.keytab.file</name><value>/etc/hadoop.keytab</value></property>
  <property><name>dfs.datanode.keytab.file</name><value>/etc/hadoop.keytab</value></property>
  <property><name>dfs.web.authentication.kerberos.keytab</name><value>/etc/hadoop.keytab</value></property>
  <property><name>yarn.resourcemanager.keytab</name><value>/etc/hadoop.keytab</value></property>
  <property><name>yarn.nodemanager.keytab</name><value>/etc/hadoop.keytab</value></property>
  <property><name>mapreduce.jobhistory.keytab</name><value>/etc/hadoop.keytab</value></property>
</configuration>
