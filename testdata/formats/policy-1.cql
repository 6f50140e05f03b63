CREATE KEYSPACE shop WITH replication = {'class': 'NetworkTopologyStrategy', 'eu': 2, 'us': 3};
