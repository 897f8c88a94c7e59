package io.authcsher.spark.internal.session;

import io.authcsher.lake.internal.common.store.S3aSettings;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;

/** Gathers a session's S3A settings from all the places where users put them. */
public final class S3aConf {
  private static final String VIA_SPARK = "spark.hadoop.";
  private static final String CREDENTIAL_STORE = "hadoop.security.credential.provider.path";

  private S3aConf() {}

  public static S3aSettings of(SparkSession session) {
    Configuration hadoop = new Configuration(session.sparkContext().hadoopConfiguration());
    SparkConf atStart = session.sparkContext().getConf();
    Map<String, String> own = new HashMap<>();
    scala.collection.Iterator<String> keys = session.conf().getAll().keysIterator();
    while (keys.hasNext()) {
      String key = keys.next();
      if (key.startsWith(S3aSettings.PREFIX)) {
        own.put(key, session.conf().get(key));
      } else if (key.startsWith(VIA_SPARK + S3aSettings.PREFIX)) {
        // What the context started with is in its Hadoop settings, and may have been changed there.
        String value = session.conf().get(key);
        if (!atStart.contains(key) || !atStart.get(key).equals(value)) {
          hadoop.set(key.substring(VIA_SPARK.length()), value);
        }
      }
    }
    own.forEach(hadoop::set);

    Map<String, String> values = new HashMap<>(hadoop.getPropsWithPrefix(S3aSettings.PREFIX));
    // Hadoop's default providers name no identity, and know fewer than the SDK's default chain.
    String[] sources = hadoop.getPropertySources(S3aSettings.PREFIX + S3aSettings.PROVIDERS);
    if (Arrays.equals(sources, new String[] {"core-default.xml"})) {
      values.remove(S3aSettings.PROVIDERS);
    }
    String store = hadoop.getTrimmed(CREDENTIAL_STORE, "");
    if (!store.isEmpty()) {
      values.put(S3aSettings.CREDENTIAL_STORE, store);
    }
    return new S3aSettings(values);
  }
}
