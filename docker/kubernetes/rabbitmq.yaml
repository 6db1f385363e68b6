apiVersion: rabbitmq.com/v1beta1
kind: RabbitmqCluster
metadata:
  name: rabbitmq
spec:
  replicas: 1 # a message is only a nudge: runs are in Postgres, and are sent again if the broker loses them
---
apiVersion: rabbitmq.com/v1beta1
kind: Vhost
metadata:
  name: xgen
spec:
  name: xgen
  rabbitmqClusterReference: {name: rabbitmq}
---
# The operator puts its name and password into the Secret xgen-user-credentials.
apiVersion: rabbitmq.com/v1beta1
kind: User
metadata:
  name: xgen
spec:
  rabbitmqClusterReference: {name: rabbitmq}
---
apiVersion: rabbitmq.com/v1beta1
kind: Permission
metadata:
  name: xgen
spec:
  vhost: xgen
  userReference: {name: xgen}
  permissions: {configure: "^$", read: ".*", write: ".*"}
  rabbitmqClusterReference: {name: rabbitmq}
