import java.io.*;
import java.net.URL;
import java.nio.file.*;
import java.security.*;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import javax.net.ssl.HttpsURLConnection;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.ssl.SSLFactory;

/**
 * Each line of the input is: VERIFIER URL TYPE DIR. It writes the trust store DIR/store, of DIR/cert and,
 * if there is one, DIR/key. Then it prints whether Hadoop's client accepts the server.
 */
public class Judge {
  static final char[] PASSWORD = "for-tests".toCharArray();

  public static void main(String[] args) throws Exception {
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
    for (String line; (line = in.readLine()) != null; ) {
      String[] words = line.split(" ");
      Path dir = Paths.get(words[3]);
      writeStore(words[2], dir);
      Configuration conf = new Configuration(false);
      conf.set("hadoop.ssl.hostname.verifier", words[0]);
      conf.set("ssl.client.truststore.type", words[2]);
      conf.set("ssl.client.truststore.location", dir.resolve("store").toString());
      conf.set("ssl.client.truststore.password", new String(PASSWORD));
      System.out.println(accepts(conf, new URL(words[1])));
    }
  }

  static void writeStore(String type, Path dir) throws Exception {
    KeyStore store = KeyStore.getInstance(type);
    store.load(null, null);
    Certificate cert = CertificateFactory.getInstance("X.509").generateCertificate(Files.newInputStream(dir.resolve("cert")));
    if (Files.exists(dir.resolve("key"))) {
      Key key = KeyFactory.getInstance("EC").generatePrivate(new PKCS8EncodedKeySpec(Files.readAllBytes(dir.resolve("key"))));
      store.setKeyEntry("server", key, PASSWORD, new Certificate[] {cert});
    } else {
      store.setCertificateEntry("trusted", cert);
    }
    try (OutputStream out = Files.newOutputStream(dir.resolve("store"))) {
      store.store(out, PASSWORD);
    }
  }

  static boolean accepts(Configuration conf, URL url) throws Exception {
    SSLFactory factory = new SSLFactory(SSLFactory.Mode.CLIENT, conf);
    factory.init();
    try {
      HttpsURLConnection connection = (HttpsURLConnection) factory.configure((HttpsURLConnection) url.openConnection());
      return connection.getResponseCode() > 0;
    } catch (IOException refused) {
      return false;
    } finally {
      factory.destroy();
    }
  }
}
