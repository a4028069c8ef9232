from kafka import KafkaProducer

producer = KafkaProducer()


def announce(crate):
    producer.send("crate-stored", crate)
