# What every XGEN pod has. Pods share no disk: files and tables are in S3.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  template:
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false # they would add variables named XGEN_*
      terminationGracePeriodSeconds: 40 # longer than XGEN_DRAIN_SECONDS
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: xgen
          image: xgen
          envFrom:
            - configMapRef: {name: xgen}
            - secretRef: {name: xgen}
          env:
            - name: RABBITMQ_USERNAME
              valueFrom: {secretKeyRef: {name: xgen-user-credentials, key: username}}
            - name: RABBITMQ_PASSWORD
              valueFrom: {secretKeyRef: {name: xgen-user-credentials, key: password}}
            - name: RABBITMQ_URL
              value: amqp://$(RABBITMQ_USERNAME):$(RABBITMQ_PASSWORD)@rabbitmq:5672/xgen
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: home, mountPath: /data}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: home, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
