<configuration><property><name>mine.rule.a</name><value>${mine.rule.b}!</value></property><property><name>mine.rule.b</name><value>1, 2</value></property></configuration>
