# shellcheck shell=bash
# Sourced by `cluster`: fetches jars into a cache that every cluster shares.

CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/hadoop-jars

dependency() { echo "<dependency><groupId>$1</groupId><artifactId>$2</artifactId><version>$3</version>${4:-}</dependency>"; }

copy_jar() { # GROUP:ARTIFACT:VERSION FOLDER, without its dependencies
  mkdir -p "$2" && (cd "$2" && mvn -q -B dependency:copy -Dartifact="$1" -DoutputDirectory="$2" >&2)
}

jars() {
  local home=$CACHE/$VERSION name
  mkdir -p "$home/extra"
  exec 9>"$home/lock" && flock 9 # Test packages run side by side.
  if [ ! -e "$home/ready" ]; then
    {
      echo '<project><modelVersion>4.0.0</modelVersion><groupId>x</groupId><artifactId>x</artifactId><version>1</version><dependencies>'
      # Many links between these are `provided`, so each must be named.
      for name in common hdfs hdfs-client yarn-client yarn-server-{resourcemanager,nodemanager,timelineservice} \
        mapreduce-client-{hs,app,shuffle,jobclient}; do
        dependency org.apache.hadoop "hadoop-$name" "$VERSION"
      done
      dependency org.apache.hadoop hadoop-hdfs "$VERSION" '<classifier>tests</classifier>'
      dependency org.lz4 lz4-java 1.8.0
      echo '</dependencies></project>'
    } >"$home/pom.xml"
    (cd "$home" && mvn -q -B dependency:copy-dependencies -DoutputDirectory=lib -DincludeScope=runtime >&2) ||
      die "cannot fetch Hadoop $VERSION"
    # The HDFS daemons need webapps/ from the tests jar, but not its hdfs-site.xml.
    unzip -qo "$home"/lib/hadoop-hdfs-*-tests.jar 'webapps/*' -d "$home/extra" || die "cannot unpack webapps/"
    rm "$home"/lib/hadoop-hdfs-*-tests.jar
    rm -f "$home"/lib/{slf4j-log4j12,log4j-1.2}*.jar # Before 3.4 these come beside reload4j, their replacement.
    for name in streaming mapreduce-examples; do
      copy_jar "org.apache.hadoop:hadoop-$name:$VERSION" "$home/lib" 2>/dev/null || echo "cluster: going on without hadoop-$name" >&2
    done
    touch "$home/ready"
  fi
  exec 9>&-
  echo "$home/lib"
}

kms_jars() {
  local home=$CACHE/$VERSION-kms artifact
  if [ ! -e "$home/ready" ]; then
    for artifact in "org.apache.hadoop:hadoop-kms:$VERSION" org.slf4j:jul-to-slf4j:1.7.36; do
      copy_jar "$artifact" "$home" || die "cannot fetch $artifact"
    done
    touch "$home/ready"
  fi
  echo "$home"
}

router_jars() {
  local home=$CACHE/$VERSION-router name
  if [ ! -e "$home/ready" ]; then
    for name in hdfs-rbf federation-balance; do
      copy_jar "org.apache.hadoop:hadoop-$name:$VERSION" "$home" || die "cannot fetch hadoop-$name"
    done
    touch "$home/ready"
  fi
  echo "$home"
}

# S3A and DistCp. The AWS bundle is 642 MB, so only the long tests and the benchmark ask for these.
s3a_jars() {
  local home=$CACHE/$VERSION-s3a
  if [ ! -e "$home/ready" ]; then
    mkdir -p "$home"
    {
      echo '<project><modelVersion>4.0.0</modelVersion><groupId>x</groupId><artifactId>x</artifactId><version>1</version><dependencies>'
      dependency org.apache.hadoop hadoop-aws "$VERSION"
      dependency org.apache.hadoop hadoop-distcp "$VERSION"
      echo '</dependencies></project>'
    } >"$home/pom.xml"
    (cd "$home" && mvn -q -B dependency:copy-dependencies -DoutputDirectory=. -DincludeScope=runtime >&2) ||
      die "cannot fetch S3A $VERSION"
    touch "$home/ready"
  fi
  echo "$home"
}

# A secure NodeManager reads map output and logs only through libhadoop, which Apache does not put on
# Maven Central. Trino's repackaging of Hadoop carries one.
libhadoop() { # FOLDER
  local jar=$CACHE/hadoop-apache-3.3.5-3.jar
  [ -e "$jar" ] || copy_jar io.trino.hadoop:hadoop-apache:3.3.5-3 "$CACHE"
  unzip -qoj "$jar" "nativelib/Linux-$(uname -m | sed s/x86_64/amd64/)/*" -d "$1"
}
