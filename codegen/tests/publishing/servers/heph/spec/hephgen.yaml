prefix: SHOP
type_base: https://shop.example/errors/
version: 1.0.0
include: [heph]
