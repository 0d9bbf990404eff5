"""Verifies an attestation with Python's cryptography, and none of moth-verify's code."""

import base64
import hashlib
import json
import sys
from pathlib import Path

from cryptography.hazmat.primitives.serialization import load_pem_public_key

attestation, public_key, artifact = (Path(name).read_bytes() for name in sys.argv[1:])
envelope = json.loads(attestation)
kind = envelope["payloadType"].encode()
payload = base64.b64decode(envelope["payload"], validate=True)
signature = base64.b64decode(envelope["signatures"][0]["sig"], validate=True)
message = b"DSSEv1 %d %b %d %b" % (len(kind), kind, len(payload), payload)
load_pem_public_key(public_key).verify(signature, message)

statement = json.loads(payload)
assert kind == b"application/vnd.in-toto+json"
assert statement["_type"] == "https://in-toto.io/Statement/v1"
assert statement["predicateType"] == "https://slsa.dev/provenance/v1"
assert statement["predicate"]["buildDefinition"]["resolvedDependencies"]
assert statement["predicate"]["runDetails"]["builder"]["id"]
digests = [subject["digest"]["sha256"] for subject in statement["subject"]]
assert hashlib.sha256(artifact).hexdigest() in digests
