apiVersion: apps/v1
kind: Deployment
metadata:
  name: xgen-web
spec:
  replicas: 2
  selector:
    matchLabels: {app: xgen-web}
  template:
    metadata:
      labels: {app: xgen-web}
    spec:
      containers:
        - name: xgen
          args: [web, --host, 0.0.0.0, --port, "8000"]
          ports:
            - {name: http, containerPort: 8000}
          resources:
            requests: {cpu: 250m, memory: 512Mi}
          # The pod's own address is not an allowed host.
          readinessProbe:
            httpGet: {path: /readyz, port: http, httpHeaders: [{name: Host, value: localhost}]}
            timeoutSeconds: 8
          livenessProbe:
            httpGet: {path: /healthz, port: http, httpHeaders: [{name: Host, value: localhost}]}
            initialDelaySeconds: 30
            timeoutSeconds: 8
---
apiVersion: v1
kind: Service
metadata:
  name: xgen
spec:
  selector: {app: xgen-web}
  ports:
    - {name: http, port: 80, targetPort: http}
