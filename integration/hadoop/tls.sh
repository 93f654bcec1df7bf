# shellcheck shell=bash
# Sourced by `cluster`: one self-signed certificate under DIR/tls, and the properties that use it.

STORE_PASSWORD=for-tests

create_certificate() {
  local keytool=("$JAVA_HOME/bin/keytool" -storetype JKS -storepass "$STORE_PASSWORD" -alias localhost)
  local names=(-ext "san=dns:localhost,dns:$(hostname),ip:127.0.0.1")
  [ "$SAN" = 1 ] || names=()
  mkdir -p "$DIR/tls"
  {
    "${keytool[@]}" -genkeypair -keystore "$DIR/tls/server.jks" -keypass "$STORE_PASSWORD" -keyalg RSA \
      -dname CN=localhost "${names[@]}"
    "${keytool[@]}" -exportcert -keystore "$DIR/tls/server.jks" -rfc -file "$DIR/tls/cert.pem"
    "${keytool[@]}" -importcert -keystore "$DIR/tls/trust.jks" -noprompt -file "$DIR/tls/cert.pem"
  } >"$DIR/logs/tls.log" 2>&1
}

tls_properties() {
  cat <<END
dfs.http.policy=HTTPS_ONLY
yarn.http.policy=HTTPS_ONLY
mapreduce.jobhistory.http.policy=HTTPS_ONLY
mapreduce.jobhistory.webapp.https.address=$(at 21)
ssl.server.keystore.location=$DIR/tls/server.jks
ssl.server.keystore.password=$STORE_PASSWORD
ssl.server.keystore.keypassword=$STORE_PASSWORD
ssl.server.truststore.location=$DIR/tls/trust.jks
ssl.server.truststore.password=$STORE_PASSWORD
ssl.client.truststore.location=$DIR/tls/trust.jks
ssl.client.truststore.password=$STORE_PASSWORD
END
  [ "$KMS" = 0 ] || cat <<END
hadoop.kms.ssl.enabled=true
hadoop.security.key.provider.path=kms://https@$(at 31)/kms
END
  [ "$KERBEROS" = 0 ] || cat <<END
hadoop.http.filter.initializers=org.apache.hadoop.security.AuthenticationFilterInitializer
hadoop.http.authentication.type=kerberos
hadoop.http.authentication.kerberos.principal=HTTP/localhost@$REALM
hadoop.http.authentication.kerberos.keytab=$DIR/krb/service.keytab
END
}
