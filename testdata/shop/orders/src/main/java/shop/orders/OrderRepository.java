package shop.orders;

import org.springframework.jdbc.core.DataClassRowMapper;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Repository;

@Repository
public class OrderRepository {
    private final JdbcTemplate db = new JdbcTemplate();
    private long lastId;

    public Order add(String sku, int quantity, long totalCents) {
        Order order = new Order(++lastId, sku, quantity, totalCents);
        db.update("INSERT INTO purchases VALUES (?, ?, ?, ?)", order.id(), sku, quantity, totalCents);
        return order;
    }

    public Order get(long id) {
        return db.queryForObject("SELECT * FROM purchases WHERE id = ?", new DataClassRowMapper<>(Order.class), id);
    }

    public void remove(long id) {
        db.update("DELETE FROM purchases WHERE id = ?", id);
    }
}
