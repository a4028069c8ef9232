services:
  desk:
    build: desk
  stock:
    build: stock
    environment:
      DATABASE_URL: postgres://depot:planted-in-a-url@db/depot
      SIGNING_SECRET: planted-in-compose
  audit:
    build: audit
    environment:
      DATABASE_URL: postgres://depot:planted-in-a-url@db/depot
  labels:
    build: labels
  db:
    image: postgres
