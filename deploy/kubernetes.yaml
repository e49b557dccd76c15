# Three replicas on a PostgreSQL that you provide. Put your image's name below, then:
#   kubectl create secret generic realtime-statistic \
#     --from-literal=RTS_STORAGE='postgres://rts@db.internal/cards?sslmode=require' \
#     --from-literal=PGPASSWORD=… --from-literal=RTS_ADMIN_TOKEN="$(openssl rand -hex 32)"
#   kubectl apply --filename deploy/kubernetes.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: realtime-statistic
spec:
  replicas: 3
  selector:
    matchLabels: { app: realtime-statistic }
  template:
    metadata:
      labels: { app: realtime-statistic }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app: realtime-statistic }
      containers:
        - name: service
          image: realtime-statistic:0.2.0
          envFrom:
            - secretRef: { name: realtime-statistic }
          ports:
            - { name: http, containerPort: 8080 }
          # It must not ask /ready: a replica may hold the only copy of what the database has lost.
          livenessProbe:
            httpGet: { path: /health, port: http }
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: { path: /ready, port: http }
            periodSeconds: 2
          # Requests go on arriving until the Service has dropped the pod.
          lifecycle:
            preStop:
              sleep: { seconds: 5 }
          # 1.5 times the default --memory-limit, plus 100 MiB.
          resources:
            requests: { cpu: "1", memory: 1636Mi }
            limits: { memory: 1636Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
---
apiVersion: v1
kind: Service
metadata:
  name: realtime-statistic
spec:
  selector: { app: realtime-statistic }
  ports:
    - { name: http, port: 8080, targetPort: http }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: realtime-statistic
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app: realtime-statistic }
