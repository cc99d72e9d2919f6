def report(txt):
    words = txt.split()
    if not words:
        return "Nothing to analyse."
    n = len([x for x in txt.lower() if x in "aeiou"])
    big = max(words)
    turned = []
    for word in words:
        turned.insert(0, word)
    return "Words: %d\nVowels: %d\nLongest word: %s\nReversed: %s" % (len(words), n, big, " ".join(turned))

print(report(input("Sentence: ")))
