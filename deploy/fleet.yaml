# Servers for Agones to allocate, each of which ends after one map or when its players have left:
# kubectl apply -f fleet.yaml
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: fragbox
spec:
  replicas: 2
  template:
    spec:
      ports:
        - name: default
          portPolicy: Dynamic
          protocol: UDP
          containerPort: 27960
      health:
        initialDelaySeconds: 10
        periodSeconds: 5
        failureThreshold: 3
      template:
        spec:
          containers:
            - name: fragbox
              # Build it from the Dockerfile, and name your registry here.
              image: fragbox:latest
              imagePullPolicy: IfNotPresent
              # The pod's network alone reaches the HTTP port. The sidecar in the same pod has 8080, 9357 and 9358.
              # With no bots, the map does not end until people play it.
              args: [--http, "0.0.0.0:8081", +set, fraglimit, "20", +map, oa_dm1, +nextmap, quit]
              resources:
                requests: { cpu: 50m, memory: 64Mi }
                limits: { memory: 512Mi }
              securityContext:
                runAsNonRoot: true
                allowPrivilegeEscalation: false
