# A nightly harvest that three pods share. MongoDB and Valkey are yours to supply:
#
#   kubectl create secret generic logicaldoc --from-literal=MONGO_URI=... --from-literal=REDIS_URL=...
apiVersion: batch/v1
kind: CronJob
metadata:
  name: logicaldoc-shop
spec:
  schedule: "30 2 * * *"
  timeZone: Etc/UTC
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 3600
  jobTemplate:
    spec:
      parallelism: 3
      # A pod that replaces a dead one joins or resumes the harvest.
      backoffLimit: 6
      activeDeadlineSeconds: 43200
      podReplacementPolicy: Failed
      podFailurePolicy:
        rules:
          # The first rule that matches is taken, and a pod on a drained node exits with 3.
          - action: Ignore
            onPodConditions:
              - { type: DisruptionTarget, status: "True" }
          # Wrong usage, and a harvest that has ended but is not whole: trying again mends neither.
          - action: FailJob
            onExitCodes: { containerName: harvest, operator: In, values: [2, 3] }
      template:
        spec:
          restartPolicy: Never
          terminationGracePeriodSeconds: 120
          automountServiceAccountToken: false
          securityContext:
            runAsNonRoot: true
            runAsUser: 10001
            seccompProfile: { type: RuntimeDefault }
          containers:
            - name: harvest
              image: registry.example/logicaldoc:0.2.0
              args: [crawl, "$(START_URL)", -a, harvest=shop]
              env:
                - { name: START_URL, value: "https://shop.example/" }
                # A container sees all of its node's cores.
                - { name: ANALYSIS_PROCESSES, value: "2" }
              envFrom:
                - secretRef: { name: logicaldoc }
              resources:
                requests: { cpu: "2", memory: 1Gi }
                limits: { memory: 2Gi }
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: { drop: [ALL] }
              volumeMounts:
                - { name: scratch, mountPath: /tmp }
                - { name: home, mountPath: /data }
          volumes:
            - { name: scratch, emptyDir: {} }
            - { name: home, emptyDir: {} }
