shop:
  team: shop
  runbook_url: https://wiki.example.com/runbooks/shop
  http:
    url: https://shop.example.com/healthz
    agent_id: edge-1
    expected_statuses: [200]
shop-certificate:
  team: shop
  tls:
    host: 192.0.2.10
    sni: shop.example.com
    agent_id: edge-1
database:
  team: platform
  tcp:
    host: 192.0.2.11
    port: 5432
    agent_id: edge-1
shop-name:
  team: platform
  dns:
    hostname: shop.example.com
    nameserver: 192.0.2.53:53
    agent_id: edge-1
edge-1:
  team: platform
  heartbeat:
    check: database
