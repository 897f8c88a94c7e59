"""Prints the test vectors, computed from docs/spec/format.md and with no code of the product."""

import hashlib
import hmac
import json
from typing import Any

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

TABLE = "00112233-4455-6677-8899-aabbccddeeff"
FILE = "f0e1d2c3-b4a5-9687-7869-5a4b3c2d1e0f"
MASK = bytes(range(32))
MAC = bytes(range(32, 64))
WORDS_PER_ROW = 65536


def derive(key: bytes, *labels: object) -> bytes:
    info = "/".join(["authcsher", "1", *map(str, labels)])
    return hmac.digest(key, info.encode() + b"\x01", "sha256")


def word(key: bytes, row: int, index: int) -> int:
    block, half = divmod(row * WORDS_PER_ROW + index, 2)
    stream = Cipher(algorithms.AES(key), modes.CTR(block.to_bytes(16, "big"))).encryptor()
    return int.from_bytes(stream.update(bytes(16))[8 * half :][:8], "little")


def share(value: int, mask: int, bits: int) -> int:
    carry, rest = divmod(value + mask % (1 << bits), 1 << bits)
    return (carry ^ mask >> 63) << bits | rest


def arbitrary(bits: int, *name: object) -> int:
    return int.from_bytes(hashlib.sha256(repr(name).encode()).digest(), "big") % (1 << bits)


def stripe(depth: int, lanes: int, records: int, bits: int, digit: int) -> dict[str, Any]:
    index, column, epoch = 2, 3, 77
    place = (FILE, index, column, digit)
    data_masks = derive(derive(MASK, "table-mask", TABLE), "data-masks", *place)
    tag_masks = derive(derive(MAC, "table-mac", TABLE), "tag-masks", *place, epoch)
    hash_keys = derive(derive(MAC, "table-mac", TABLE), "hash-keys", *place, epoch)
    key_bits, repetitions = (19, 4) if depth == 1 else (16, 7)
    tag_bits = bits + ((2 << key_bits) * depth - 1).bit_length()

    values = [0, (1 << bits) - 1, *(arbitrary(bits, record) for record in range(2, records))]
    rows: list[list[int]] = [[] for _ in range(depth)]
    for record, value in enumerate(values):
        row, lane = divmod(record, lanes)
        rows[row].append(share(value, word(data_masks, row, lane), bits))

    def tag(repetition: int, lane: int) -> int:
        total = 0
        for row, shares in enumerate(rows):
            if lane < len(shares):
                pair = 2 * (lane if depth == 1 else row)
                k, k_carry = (word(hash_keys, repetition, pair + i) % 2**key_bits for i in (0, 1))
                carry, rest = divmod(shares[lane], 1 << bits)
                total += k * rest + k_carry * (carry << bits)
        return share(total, word(tag_masks, repetition, lane), tag_bits)

    tags = [[tag(repetition, lane) for lane in range(lanes)] for repetition in range(repetitions)]
    return {
        **{"mask": MASK.hex(), "mac": MAC.hex(), "table": TABLE, "file": FILE, "stripe": index},
        **{"column": column, "digit": digit, "epoch": epoch, "depth": depth, "lanes": lanes},
        **{"bits": bits, "values": values},
        "rows": [list(map(str, row)) for row in rows + tags],
    }


def main() -> None:
    paths = [["table-mask", TABLE], ["one-sided"], ["index", FILE], ["vault", "médecin", "0"]]
    masks = [(bits, arbitrary(64, bits, n)) for bits in (1, 7, 32) for n in range(4)]
    vectors: dict[str, list[dict[str, Any]]] = {
        "derivations": [
            {"key": MASK.hex(), "labels": labels, "derived": derive(MASK, *labels).hex()}
            for labels in paths
        ],
        "shares": [
            {"value": x, "bits": bits, "mask": str(mask), "share": str(share(x, mask, bits))}
            for bits, mask in masks
            for x in (0, (1 << bits) - 1)
        ],
        "stripes": [
            stripe(depth=3, lanes=4, records=10, bits=32, digit=0),
            stripe(depth=2, lanes=3, records=6, bits=1, digit=-1),
            stripe(depth=128, lanes=1, records=128, bits=32, digit=1),
            stripe(depth=1, lanes=5, records=5, bits=13, digit=1),
        ],
    }
    sections = (
        f'"{name}": [\n' + ",\n".join(map(json.dumps, cases)) + "\n]"
        for name, cases in vectors.items()
    )
    print("{" + ",\n".join(sections) + "}")


if __name__ == "__main__":
    main()
