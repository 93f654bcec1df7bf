<!-- The libraries, beyond those that come with Hadoop, that translations are compared with. -->
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>gomr</groupId>
  <artifactId>migrate-tests</artifactId>
  <version>1</version>
  <dependencies>
    <dependency><groupId>args4j</groupId><artifactId>args4j</artifactId><version>2.33</version></dependency>
    <dependency><groupId>net.sf.jopt-simple</groupId><artifactId>jopt-simple</artifactId><version>5.0.4</version></dependency>
    <dependency><groupId>org.json</groupId><artifactId>json</artifactId><version>20240303</version></dependency>
    <dependency><groupId>org.apache.avro</groupId><artifactId>avro-mapred</artifactId><version>1.11.4</version></dependency>
    <dependency><groupId>org.apache.parquet</groupId><artifactId>parquet-hadoop-bundle</artifactId><version>1.15.2</version></dependency>
    <dependency><groupId>org.postgresql</groupId><artifactId>postgresql</artifactId><version>42.7.4</version></dependency>
  </dependencies>
</project>
