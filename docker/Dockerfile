# Apache Hadoop from Maven's jars, a KDC, and gomr. Build it from the repository's top folder.
# An image that already holds a stage's result skips the work: see docker/engine.
ARG MAVEN_IMAGE=maven:3-eclipse-temurin-17
ARG GO_IMAGE=golang:1.26
ARG BASE_IMAGE=debian:bookworm-slim

FROM ${MAVEN_IMAGE} AS hadoop
COPY integration/hadoop /src/integration/hadoop
COPY docker/jars /src/docker/jars
RUN test -d /out/hadoop || { apt-get update && apt-get install -y unzip && /src/docker/jars /out/hadoop; }

FROM ${GO_IMAGE} AS gomr
COPY . /src
RUN test -x /out/gomr || { cd /src && CGO_ENABLED=0 go build -buildvcs=false -o /out/gomr ./cmd/gomr; }

FROM ${BASE_IMAGE}
RUN command -v javac || { apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
    openjdk-17-jdk-headless krb5-kdc krb5-admin-server krb5-user procps && rm -r /var/lib/apt/lists; }
RUN ln -s "$(dirname "$(dirname "$(readlink -f /usr/bin/java)")")" /opt/java
COPY --from=hadoop /out/hadoop /opt/hadoop
COPY docker/conf /etc/hadoop
COPY docker/krb5.conf /etc/krb5.conf
COPY docker/daemon docker/hadoop /usr/local/bin/
COPY LICENSE /opt/sample.txt
COPY --from=gomr /out/gomr /usr/local/bin/gomr
ENV JAVA_HOME=/opt/java HADOOP_CONF_DIR=/etc/hadoop
ENTRYPOINT ["daemon"]
