# Hadoop with each daemon on a host of its own. docker/cluster drives it; the manual is docs/clusters.md.
# COMPOSE_PROFILES=kerberos adds a KDC, and has every daemon require it.
name: gomr

x-host: &host
  image: gomr-hadoop
  pull_policy: never
  init: true
  stop_grace_period: 1s
  environment:
    PROFILES: ${COMPOSE_PROFILES:-}
  volumes:
    - keytabs:/keytabs

services:
  kdc: {<<: *host, command: kdc, container_name: kdc, hostname: kdc.gomr.test, profiles: [kerberos]}
  namenode: {<<: *host, command: namenode, container_name: namenode, hostname: namenode.gomr.test}
  datanode1: {<<: *host, command: datanode, container_name: datanode1, hostname: datanode1.gomr.test}
  datanode2: {<<: *host, command: datanode, container_name: datanode2, hostname: datanode2.gomr.test}
  datanode3: {<<: *host, command: datanode, container_name: datanode3, hostname: datanode3.gomr.test}
  resourcemanager: {<<: *host, command: resourcemanager, container_name: resourcemanager, hostname: resourcemanager.gomr.test}
  nodemanager1: {<<: *host, command: nodemanager, container_name: nodemanager1, hostname: nodemanager1.gomr.test}
  nodemanager2: {<<: *host, command: nodemanager, container_name: nodemanager2, hostname: nodemanager2.gomr.test}
  history: {<<: *host, command: history, container_name: history, hostname: history.gomr.test}
  client:
    <<: *host
    command: client
    container_name: client
    hostname: client.gomr.test
    working_dir: /src
    volumes:
      - keytabs:/keytabs
      - ..:/src:ro

# An address resolves back to container.network, which Kerberos needs to be the host's name.
networks:
  default:
    name: gomr.test

volumes:
  keytabs:
