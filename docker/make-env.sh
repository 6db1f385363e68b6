#!/bin/sh
# Writes new secrets to docker/.env, and never overwrites it.
set -euC
umask 077
for name in XGEN_SECRET_KEY POSTGRES_PASSWORD RABBITMQ_PASSWORD REDIS_PASSWORD QDRANT_API_KEY; do
    echo "$name=$(od -An -N32 -tx1 /dev/urandom | tr -d ' \n')"
done >"$(dirname "$0")/.env"
