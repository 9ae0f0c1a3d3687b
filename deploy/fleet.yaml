apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: flywheel
spec:
  replicas: 2
  scheduling: Packed
  template:
    spec:
      ports:
        - name: game
          portPolicy: Dynamic
          protocol: UDP
          containerPort: 27015
      health:
        initialDelaySeconds: 15
        periodSeconds: 5
        failureThreshold: 3
      # The server keeps both numbers up to date, but the counter has to be declared here.
      counters:
        players:
          count: 0
          capacity: 16
      template:
        metadata:
          annotations:
            prometheus.io/scrape: "true"
            prometheus.io/port: "27090"
        spec:
          containers:
            - name: server
              image: registry.example/flywheel-server:0.1.0 # Yours, from the Dockerfile
              args:
                - -maxplayers
                - "16"
                - +agones_allocate 1
                - +agones_empty_timeout 120
                - +metrics_ip 0.0.0.0 # The pod's addresses. No port of the node leads to it
                - +metrics_port 27090
                - +map arena
              resources:
                requests:
                  cpu: 250m
                  memory: 128Mi
                limits: # None on the CPU, since throttling makes ticks late
                  memory: 512Mi
              securityContext:
                runAsNonRoot: true
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities:
                  drop: [ALL]
                seccompProfile:
                  type: RuntimeDefault
              volumeMounts:
                - name: data
                  mountPath: /data
          volumes:
            - name: data
              emptyDir:
                sizeLimit: 256Mi
