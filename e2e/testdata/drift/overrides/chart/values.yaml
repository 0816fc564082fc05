resources: {limits: {memory: 64Mi, cpu: 100m}}
ratio: 1
login: {}
