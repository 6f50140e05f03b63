CREATE KEYSPACE shop WITH replication = {'class': 'NetworkTopologyStrategy', 'eu': '3'} AND durable_writes = true AND tablets = {'enabled': true};
