openapi: 3.0.3
info:
  title: till
  version: "1"
paths: {}
