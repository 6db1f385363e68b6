apiVersion: apps/v1
kind: Deployment
metadata:
  name: xgen-beat
spec:
  replicas: 1
  selector:
    matchLabels: {app: xgen-beat}
  template:
    metadata:
      labels: {app: xgen-beat}
    spec:
      containers:
        - name: xgen
          args: [beat]
          resources:
            requests: {cpu: 50m, memory: 256Mi}
          livenessProbe:
            exec: {command: [xgen, doctor, --alive, beat]}
            initialDelaySeconds: 60
            periodSeconds: 60
            timeoutSeconds: 20
            failureThreshold: 5
