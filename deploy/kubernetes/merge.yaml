# Joins the shards of hunt.yaml into merged/ on the claim `baleen-results`, and writes report.html beside that.
# It fails unless every shard has finished.
apiVersion: batch/v1
kind: Job
metadata:
  name: baleen-merge
spec:
  backoffLimit: 0
  template:
    metadata:
      labels: {app.kubernetes.io/name: baleen-merge}
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65534
        runAsGroup: 65534
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: baleen
          image: baleen
          workingDir: /results
          command: [sh, -ec]
          args:
            # After an unreadable capture the merge fails too, but it has written the alerts of all the others.
            - |
              status=0
              baleen merge shard-* -l merged || status=$?
              if [ -e merged/eve.json ]; then baleen report merged -o report.html; fi
              exit $status
          resources:
            requests: {cpu: 1, memory: 8Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: results, mountPath: /results}
            - {name: scratch, mountPath: /tmp}
      volumes:
        - {name: results, persistentVolumeClaim: {claimName: baleen-results}}
        - {name: scratch, emptyDir: {}}
