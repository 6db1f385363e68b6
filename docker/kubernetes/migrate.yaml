apiVersion: batch/v1
kind: Job
metadata:
  name: xgen-migrate
spec:
  ttlSecondsAfterFinished: 60 # so that the next version's job can take its name
  template:
    spec:
      restartPolicy: OnFailure
      containers:
        - name: xgen
          args: [migrate]
