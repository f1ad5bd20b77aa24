# One shard of a hunt in each pod, for Kubernetes 1.29 or later. It needs the image of Containerfile, and two claims
# that all nodes can mount: `baleen-input`, with captures/ and rules/, and `baleen-results`. merge.yaml comes after it.
apiVersion: batch/v1
kind: Job
metadata:
  name: baleen-hunt
spec:
  completionMode: Indexed
  completions: 4  # The same number as in --shard below.
  parallelism: 4
  backoffLimitPerIndex: 3
  # Two pods must never write one shard's folder at once.
  podReplacementPolicy: Failed
  podFailurePolicy:
    rules:
      - action: Ignore
        onPodConditions: [{type: DisruptionTarget, status: "True"}]
      # An unreadable capture or a bad flag would be the same the next time. The other shards go on.
      - action: FailIndex
        onExitCodes: {operator: In, values: [1]}
  template:
    metadata:
      labels: {app.kubernetes.io/name: baleen-hunt}
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      tolerations:
        - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
      securityContext:
        runAsNonRoot: true
        runAsUser: 65534
        runAsGroup: 65534
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: baleen
          image: baleen
          command: [/usr/local/bin/baleen]
          args:
            - -r/input/captures
            - -S/input/rules
            - -l/results/shard-$(JOB_COMPLETION_INDEX)
            - --shard=$(JOB_COMPLETION_INDEX)/4
            - --resume
            - --threads=8
            - --no-rule-cache
          resources:
            requests: {cpu: 8, memory: 32Gi}
            limits: {nvidia.com/gpu: 1}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: input, mountPath: /input, readOnly: true}
            - {name: results, mountPath: /results}
            - {name: scratch, mountPath: /tmp}
      volumes:
        - {name: input, persistentVolumeClaim: {claimName: baleen-input, readOnly: true}}
        - {name: results, persistentVolumeClaim: {claimName: baleen-results}}
        - {name: scratch, emptyDir: {}}
