package io.authcsher.lake.internal.authority;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Routes and request fields take their names from Java, so this test keeps them from changing. */
class OperationTest {
  private static final Map<String, String> SAMPLES =
      Map.of(
          "$ID", "'00000000-0000-0000-0000-000000000001'",
          "$KEY", "'" + "A".repeat(43) + "='",
          "$PARTY",
              "{'caller':{'role':'CONSUMER','name':'c'},'verifyingKeys':[$KEY],'applications':['a'],'subject':'s','expelled':false}",
          "$HEAD",
              "{'location':'t','tableId':$ID,'version':1,'hash':'h','owner':'p','writer':'p','timeMillis':2,'base':0,'oldest':0,'lastVacuum':-1,'lastSchema':0,'dropped':true}",
          "$GRANT",
              "{'producer':'p','grantee':{'role':'APPLICATION','name':'a'},'table':'t','columns':['x'],'expiresMillis':2}",
          "$ASKED",
              "{'charge':$ID,'request':$ID,'application':'a','query':'q','released':'r','epsilon':0.1,'uses':[{'table':'t','producer':'p','rule':{'kind':'PRIVATE','leastGroup':10,'privacy':{'epsilon':1,'queryEpsilon':0.1,'person':'id','personRecords':1}},'columns':['x']}]}",
          "$ISSUED",
              "{'application':'a','id':$ID,'ringBits':14,'limbs':7,'bootstraps':false,'wrappingKey':$KEY,'status':'IN_USE','wrappedTo':$ID}",
          "$INFO",
              "{'application':'a','id':$ID,'ringBits':14,'limbs':5,'bootstraps':false,'wrappingKey':$KEY,'status':'SUPERSEDED'}");

  // Each line has an operation, its request and any reply, as they were first released.
  private static final String EXCHANGES =
      """
      addGeneration {'number':1}
      addKey {'key':$INFO}
      addKeyPiece {'key':$ID,'part':'BOOTSTRAPPING','index':1,'piece':$KEY}
      issueKey {'application':'a','ringBits':14} $ISSUED
      issuedSecret {'key':$ID} $KEY
      release {'asked':$ASKED}
      refuse {'asked':$ASKED}
      spent {'application':'a','producer':'p','table':'t'} 0.5
      queries {'table':'t','before':2} {'entries':[{'timeMillis':2,'consumer':'c','asked':$ASKED,'refused':true,'left':{'p':0.5}}],'next':1}
      advance {'commit':$KEY} true
      applicationKeys {'application':'a'} [$INFO]
      grant {'grant':$GRANT}
      grants {'producer':'p','table':'t'} [$GRANT]
      head {'table':'t'} $HEAD
      headAt {'table':'t','version':1} $HEAD
      keyPiece {'application':'a','key':$ID,'part':'RELINEARIZATION','index':1} $KEY
      ownGrants {} [$GRANT]
      parties {'role':'KEEPER'} [$PARTY]
      party {'party':{'role':'PRODUCER','name':'p'}} $PARTY
      replaceSigningKey {'verifyingKey':$KEY}
      retire {'key':$ID,'tags':[{'file':$ID,'epoch':1}],'claims':[$KEY]}
      retirements {'skipped':1} [{'application':'a','key':$ID,'tags':[],'timeMillis':2}]
      revoke {'grant':$GRANT}
      rootKeys {} [{'number':1,'mask':$KEY,'mac':$KEY,'storage':$KEY}]
      storageKey {'producer':'p','generation':1} $KEY
      supersede {'key':$ID}
      tableKeys {'producer':'p','table':$ID,'generation':1} {'mask':$KEY,'mac':$KEY}
      tableNamed {'name':'n'} 't'
      tableNames {'prefix':'lake/'} ['lake/t']
      isExternal {'name':'n'} true
      moveName {'table':'t','from':'a','to':'b'}
      tableOf {'id':$ID} 't'
      """;

  @Test
  void everyOperationKeepsItsFormOnTheWire() {
    Map<String, List<String>> exchanges =
        filled(filled(EXCHANGES))
            .replace('\'', '"')
            .lines()
            .map(line -> List.of(line.split(" ")))
            .collect(
                Collectors.toMap(words -> words.get(0), words -> words.subList(1, words.size())));
    assertThat(Operation.ALL)
        .map(Operation::name)
        .containsExactlyInAnyOrderElementsOf(exchanges.keySet());
    for (Operation operation : Operation.ALL) {
      List<String> bodies = exchanges.get(operation.name());
      assertThat(operation.writeRequest(operation.readRequest(bodies.get(0))))
          .isEqualTo(bodies.get(0));
      if (operation.method().getReturnType() != void.class) {
        assertThat(operation.writeReply(operation.readReply(bodies.get(1))))
            .isEqualTo(bodies.get(1));
      }
    }
  }

  /** Replaces the names of samples, which may themselves name the id and the key. */
  private static String filled(String text) {
    String filled = text;
    for (Map.Entry<String, String> sample : SAMPLES.entrySet()) {
      filled = filled.replace(sample.getKey(), sample.getValue());
    }
    return filled;
  }
}
