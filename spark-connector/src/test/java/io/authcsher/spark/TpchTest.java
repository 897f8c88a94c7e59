package io.authcsher.spark;

import static io.authcsher.spark.LocalSpark.SPARK;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Queries 1 and 6 of TPC-H, with their validation parameters. */
@Tag("heavy")
class TpchTest {
  @BeforeAll
  static void store() {
    Queries.store(
        "lineitem",
        SPARK
            .range(16_000)
            .selectExpr(
                "cast(1 + pmod(hash(id), 50) AS decimal(15, 2)) AS l_quantity",
                "cast(900 + pmod(hash(id, 1), 10400000) / 100 AS decimal(15, 2)) AS"
                    + " l_extendedprice",
                "cast(pmod(hash(id, 2), 11) / 100 AS decimal(15, 2)) AS l_discount",
                "cast(pmod(hash(id, 3), 9) / 100 AS decimal(15, 2)) AS l_tax",
                "date_add(date '1992-01-02', int(pmod(hash(id, 4), 2526))) AS l_shipdate",
                "id")
            .selectExpr(
                "*",
                "if(l_shipdate > date '1995-06-01', 'N', if(id % 2 = 0, 'A', 'R')) AS l_returnflag",
                "if(l_shipdate > date '1995-06-17', 'O', 'F') AS l_linestatus")
            .drop("id"),
        Map.of(
            "clear",
            "l_shipdate,l_returnflag,l_linestatus",
            "buckets.l_discount",
            "0.05,0.08",
            "buckets.l_quantity",
            "24"));
  }

  @Test
  void pricingSummary() {
    assertThat(
            Queries.assertAgrees(
                "lineitem",
                """
                select l_returnflag, l_linestatus, sum(l_quantity) as sum_qty, sum(l_extendedprice) as sum_base_price,
                  sum(l_extendedprice * (1 - l_discount)) as sum_disc_price,
                  sum(l_extendedprice * (1 - l_discount) * (1 + l_tax)) as sum_charge,
                  avg(l_quantity) as avg_qty, avg(l_extendedprice) as avg_price, avg(l_discount) as avg_disc, count(*) as count_order
                from lineitem
                where l_shipdate <= date '1998-12-01' - interval '90' day
                group by l_returnflag, l_linestatus
                order by l_returnflag, l_linestatus
                """))
        .hasSize(4);
  }

  @Test
  void forecastingRevenueChange() {
    Row revenue =
        Queries.assertAgrees(
                "lineitem",
                """
                select sum(l_extendedprice * l_discount) as revenue
                from lineitem
                where l_shipdate >= date '1994-01-01' and l_shipdate < date '1994-01-01' + interval '1' year
                  and l_discount between .06 - 0.01 and .06 + 0.01 and l_quantity < 24
                """)
            .get(0);
    assertThat(revenue.getDecimal(0)).isPositive();
  }

  @Test
  @Tag("slow")
  void forecastingWithParametersThatNoEdgeForesaw() {
    Row revenue =
        Queries.assertAgrees(
                "lineitem",
                """
                select sum(l_extendedprice * l_discount) as revenue
                from lineitem
                where l_shipdate >= date '1993-01-01' and l_shipdate < date '1993-01-01' + interval '1' year
                    and l_discount between .03 - 0.01 and .03 + 0.01 and l_quantity < 25
                """)
            .get(0);
    assertThat(revenue.getDecimal(0)).isPositive();
  }
}
