apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: flywheel
spec:
  fleetName: flywheel
  # Keeps two servers ready beside those that are in use.
  policy:
    type: Buffer
    buffer:
      bufferSize: 2
      minReplicas: 2
      maxReplicas: 50
  sync:
    type: FixedInterval
    fixedInterval:
      seconds: 10
