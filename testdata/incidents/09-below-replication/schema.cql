CREATE KEYSPACE shop WITH replication = {'class': 'NetworkTopologyStrategy', 'eu': '3'} AND durable_writes = true;
CREATE KEYSPACE system_auth WITH replication = {'class': 'NetworkTopologyStrategy', 'eu': '5'} AND durable_writes = true;
