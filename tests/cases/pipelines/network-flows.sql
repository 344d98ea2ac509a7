-- Networking: sampled flows are summed per subnet, with a Nested map of ports.
CREATE TABLE flows (TimeReceived DateTime CODEC(DoubleDelta, LZ4), SamplingRate UInt32, SrcAddr IPv6, DstAddr IPv6, Proto UInt8, DstPort UInt16, Bytes UInt64 CODEC(T64, LZ4), TCPFlags UInt8,
    PacketClass LowCardinality(String) ALIAS multiIf(Bytes < 128, 'small', Bytes < 1024, 'medium', 'large')) ENGINE = MergeTree PARTITION BY toYYYYMMDDhhmmss(toStartOfInterval(TimeReceived, INTERVAL 25920 second)) ORDER BY (TimeReceived, SrcAddr);
CREATE TABLE flows_5m (Slot DateTime, SrcNet IPv6, Bytes UInt64, PortMap Nested(Port UInt16, Bytes UInt64, Flows UInt64)) ENGINE = SummingMergeTree ORDER BY (Slot, SrcNet);
CREATE MATERIALIZED VIEW flows_5m_consumer TO flows_5m AS
SELECT toStartOfFiveMinute(TimeReceived) AS Slot, IPv6CIDRToRange(SrcAddr, 120).1 AS SrcNet, flows.Bytes * SamplingRate AS Bytes, [DstPort] AS `PortMap.Port`, [Bytes] AS `PortMap.Bytes`, [toUInt64(1)] AS `PortMap.Flows` FROM flows;
INSERT INTO flows VALUES ('2024-02-01 00:01:00', 100, '::ffff:192.0.2.10', '2001:db8::1', 6, 443, 1500, 18), ('2024-02-01 00:02:00', 100, '::ffff:192.0.2.77', '2001:db8::1', 17, 53, 80, 0);
INSERT INTO flows VALUES ('2024-02-01 00:04:59', 10, '::ffff:192.0.2.10', '2001:db8::2', 6, 443, 900, 2), ('2024-02-01 00:05:00', 10, '2001:db8::ff01', '2001:db8::2', 6, 22, 60, 2);
SELECT Slot, replaceRegexpOne(IPv6NumToString(SrcNet), '^::ffff:', '') AS net, Bytes * 8 / 300 AS bps, PortMap.Port, PortMap.Bytes, PortMap.Flows FROM flows_5m FINAL ORDER BY Slot;
SELECT sumMap(PortMap.Port, PortMap.Bytes) FROM flows_5m;
SELECT transform(Proto, [6, 17], ['TCP', 'UDP'], 'other') AS protocol, PacketClass, countIf(bitTest(TCPFlags, 1) AND NOT bitTest(TCPFlags, 4)) AS syn FROM flows GROUP BY ALL ORDER BY ALL;
