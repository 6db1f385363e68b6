# What XGEN declares itself unless XGEN_QUEUES_PREDECLARED is set. Runs are published through the default exchange.
apiVersion: rabbitmq.com/v1beta1
kind: Exchange
metadata:
  name: xgen-dead
spec:
  name: xgen.dead
  type: direct
  durable: true
  vhost: xgen
  rabbitmqClusterReference: {name: rabbitmq}
---
apiVersion: rabbitmq.com/v1beta1
kind: Queue
metadata:
  name: xgen-interactive
spec:
  name: xgen.interactive
  type: classic
  durable: true
  arguments:
    x-message-ttl: 3600000
    x-dead-letter-exchange: xgen.dead
    x-dead-letter-routing-key: xgen.interactive.XQ
  vhost: xgen
  rabbitmqClusterReference: {name: rabbitmq}
---
apiVersion: rabbitmq.com/v1beta1
kind: Queue
metadata:
  name: xgen-interactive-dead
spec:
  name: xgen.interactive.XQ
  type: classic
  durable: true
  arguments:
    x-message-ttl: 604800000
  vhost: xgen
  rabbitmqClusterReference: {name: rabbitmq}
---
apiVersion: rabbitmq.com/v1beta1
kind: Binding
metadata:
  name: xgen-interactive-dead
spec:
  source: xgen.dead
  destination: xgen.interactive.XQ
  destinationType: queue
  routingKey: xgen.interactive.XQ
  vhost: xgen
  rabbitmqClusterReference: {name: rabbitmq}
---
apiVersion: rabbitmq.com/v1beta1
kind: Queue
metadata:
  name: xgen-batch
spec:
  name: xgen.batch
  type: classic
  durable: true
  arguments:
    x-message-ttl: 3600000
    x-dead-letter-exchange: xgen.dead
    x-dead-letter-routing-key: xgen.batch.XQ
  vhost: xgen
  rabbitmqClusterReference: {name: rabbitmq}
---
apiVersion: rabbitmq.com/v1beta1
kind: Queue
metadata:
  name: xgen-batch-dead
spec:
  name: xgen.batch.XQ
  type: classic
  durable: true
  arguments:
    x-message-ttl: 604800000
  vhost: xgen
  rabbitmqClusterReference: {name: rabbitmq}
---
apiVersion: rabbitmq.com/v1beta1
kind: Binding
metadata:
  name: xgen-batch-dead
spec:
  source: xgen.dead
  destination: xgen.batch.XQ
  destinationType: queue
  routingKey: xgen.batch.XQ
  vhost: xgen
  rabbitmqClusterReference: {name: rabbitmq}
