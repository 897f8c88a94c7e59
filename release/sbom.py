"""Prints the SBOM: what Maven's report at the given path lists, and the native libraries."""

import json
import sys
from pathlib import Path
from typing import Any

# Maven cannot see these, since they are inside jars.
NATIVE = [
    ("openfhe", "1.4.2", "pkg:github/openfheorg/openfhe-development@v1.4.2", "BSD-2-Clause"),
    ("cereal", "1.3.2", "pkg:github/uscilab/cereal@v1.3.2", "BSD-3-Clause"),
    ("libgomp", "", "pkg:generic/libgomp", "GPL-3.0-or-later WITH GCC-exception-3.1"),
    ("libsodium", "", "pkg:generic/libsodium", "ISC"),
]


def summary(component: dict[str, Any]) -> dict[str, Any]:
    """Leaves out hashes and links, which differ between builds."""
    licences = [entry.get("license", entry) for entry in component.get("licenses", [])]
    return {
        **{field: component[field] for field in ("type", "group", "name", "version", "purl")},
        "licenses": [
            {"license": {"id": each["id"]} if "id" in each else {"name": each["name"]}}
            if "expression" not in each
            else each
            for each in licences
        ],
    }


def main() -> None:
    report = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    components = [summary(each) for each in report["components"]]
    for name, version, purl, licence in NATIVE:
        known = {"name": name, "version": version} if version else {"name": name}
        components.append(
            {"type": "library", **known, "purl": purl, "licenses": [{"expression": licence}]}
        )
    product = json.dumps({"component": summary(report["metadata"]["component"])})
    print(f'{{"bomFormat": "CycloneDX", "specVersion": "1.6", "metadata": {product},')
    print('"components": [')
    print(",\n".join(json.dumps(each) for each in sorted(components, key=lambda c: c["purl"])))
    print("]}")


if __name__ == "__main__":
    main()
