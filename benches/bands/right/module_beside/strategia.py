def koneen_siirto(kasa):
    for maara in (1, 2, 3):
        if (kasa - maara) % 4 == 1:
            return maara
    return 1
