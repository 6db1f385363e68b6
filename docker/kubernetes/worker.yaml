apiVersion: apps/v1
kind: Deployment
metadata:
  name: xgen-worker
spec:
  replicas: 2
  selector:
    matchLabels: {app: xgen-worker}
  template:
    metadata:
      labels: {app: xgen-worker}
    spec:
      containers:
        - name: xgen
          args: [worker]
          resources:
            requests: {cpu: "1", memory: 2Gi}
          livenessProbe:
            exec: {command: [xgen, doctor, --alive, worker]}
            initialDelaySeconds: 60
            periodSeconds: 60
            timeoutSeconds: 20
            failureThreshold: 5
