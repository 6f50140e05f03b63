apiVersion: v2
name: db
description: A small chart with a ScyllaCluster, for the tests
version: 0.1.0
