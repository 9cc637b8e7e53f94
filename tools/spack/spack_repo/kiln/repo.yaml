repo:
  namespace: kiln
  api: v2.0
